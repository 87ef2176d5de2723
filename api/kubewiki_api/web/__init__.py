"""The reader: HTML over the read service, served or exported as a static site."""
