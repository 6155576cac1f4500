"""What gives way when a conversation is too long. It knows no format's name."""
