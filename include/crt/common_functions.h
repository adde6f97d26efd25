/* Another name for common_functions.h. */
#include "../common_functions.h"
