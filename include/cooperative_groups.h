// Cooperative groups: sets of threads that synchronise and exchange values.
//
// The definitions are in namespace cooperative_groups::__v1, where libcu++ declares them too.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

// Programs count on getting these from here.
#ifndef __CUDACC_RTC__
#include <assert.h>
#include <stdint.h>
#endif

#if defined(__cplusplus) && defined(__CUDACC__)
#include "heddle/groups/partitions.h"
#endif

#endif
