# Heddle's code inside other programs: MPI, Python and Octave. A test is skipped if its program is
# not installed.
heddle_script_tests()
