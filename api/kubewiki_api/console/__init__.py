"""The console: pages for those who run kubewiki, over the services that REST uses."""
