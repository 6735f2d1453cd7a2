#define OWN left
#define OTHER right
#include "calls.h"

int main(void) {
    left_talk();
    right_talk();
    return 3;
}
