"""The three passes, their cache and their scheduling."""

# The work is spread over processes, so the numerical libraries' own threads would only get in its way.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
