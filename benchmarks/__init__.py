"""Scripts that time lncloc and write its figures into the docs."""
