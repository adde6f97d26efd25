// Uses constants, a table of addresses, and the C library both by call and by address.

#include <math.h>
#include <string.h>

static const char* const kNames[] = {"zero", "one", "three"};

size_t nameLength(int index) { return strlen(kNames[index]); }

double scaledSine(double x) { return 2.5 * sin(x); }

double (*addressOfCosine(void))(double) { return cos; }
