"""Templates arrive compiled, so Jinja needs no cache, nor the pickle and tempfile behind it."""

BytecodeCache = FileSystemBytecodeCache = MemcachedBytecodeCache = None
