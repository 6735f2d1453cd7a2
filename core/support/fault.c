#include "core/support/fault.h"

#ifdef SW_FAULT_HOOKS
SwFault sw_seeded_fault;
#endif
