#define OWN right
#define OTHER left
#include "calls.h"
