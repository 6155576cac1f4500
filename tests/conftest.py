import os

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=25)
settings.load_profile("quick" if os.environ.get("WHATFITS_FAST") else "seeded")
