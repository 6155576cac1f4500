import sys

from whatfits.cli import main

sys.exit(main())
