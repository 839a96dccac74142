"""What datasets and queues share, and the ops that read and parse files."""
