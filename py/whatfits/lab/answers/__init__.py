"""What a real model made of a window: the prompt, recorded and live answers, and their panel."""
