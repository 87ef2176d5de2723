"""The database. Each query is a function of a connection; see `database.Database`."""
