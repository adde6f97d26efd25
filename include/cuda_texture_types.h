/* Programs include this for the types of textures and surfaces. */
#include "driver_types.h"
