// Lists of named parameters and of arguments, for defining the rows of heddle/blas_routines.def.
#pragma once

#include <heddle/blas_signatures.h>

#define HEDDLE_PARAMETERS(parameters) __HEDDLE_BLAS_WALK(HEDDLE_PARAMETERS, parameters)
#define HEDDLE_PARAMETERS_1(kind, name) \
  , __HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_API) name HEDDLE_PARAMETERS_2
#define HEDDLE_PARAMETERS_2(kind, name) \
  , __HEDDLE_BLAS_KIND##kind(__HEDDLE_BLAS_API) name HEDDLE_PARAMETERS_1
#define HEDDLE_PARAMETERS_1_END
#define HEDDLE_PARAMETERS_2_END

// Each argument is HEDDLE_ARGUMENT(name), which the includer defines.
#define HEDDLE_ARGUMENTS(parameters) __HEDDLE_BLAS_WALK(HEDDLE_ARGUMENTS, parameters)
#define HEDDLE_ARGUMENTS_1(kind, name) , HEDDLE_ARGUMENT(name) HEDDLE_ARGUMENTS_2
#define HEDDLE_ARGUMENTS_2(kind, name) , HEDDLE_ARGUMENT(name) HEDDLE_ARGUMENTS_1
#define HEDDLE_ARGUMENTS_1_END
#define HEDDLE_ARGUMENTS_2_END

// Each argument as a Word of call.h.
#define HEDDLE_WORDS(parameters) __HEDDLE_BLAS_WALK(HEDDLE_WORDS, parameters)
#define HEDDLE_WORDS_1(kind, name) , {std::uint64_t(name), #kind} HEDDLE_WORDS_2
#define HEDDLE_WORDS_2(kind, name) , {std::uint64_t(name), #kind} HEDDLE_WORDS_1
#define HEDDLE_WORDS_1_END
#define HEDDLE_WORDS_2_END
