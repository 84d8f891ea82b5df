/* A shared library, as OpenBLAS is for SciPy. */
long triple(long value) { return 3 * value; }
