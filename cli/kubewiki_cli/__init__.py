"""The `kubewiki` command. Each subcommand imports its part only when it runs."""
