/* Every CUDA source file already has this header's contents, from heddle/prelude.h. */
#include "builtin_types.h"
