/* Keeps a compiler from working out a library call's result by itself. */
#define HIDE(value) (*(__typeof__(0 ? (value) : (value)) volatile[]){(value)})
