/* Another name for math_functions.h. */
#include "../math_functions.h"
