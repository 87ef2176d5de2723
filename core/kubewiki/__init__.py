"""What two or more parts of kubewiki need. Internal: no module here is a public interface."""
