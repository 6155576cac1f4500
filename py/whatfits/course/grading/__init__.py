"""`whatfits grade`: run the code in students' submissions again, in the browser's sandbox."""

MOST_SEED = 10**12
