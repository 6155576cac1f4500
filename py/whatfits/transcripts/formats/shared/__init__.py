"""What formats have in common: the base class, and readers of messages, blocks and images."""
