"""What `whatfits check` proves, on this machine and in a browser."""
