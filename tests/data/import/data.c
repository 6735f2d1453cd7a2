/* Initialisers, aliases, thread-locals, packed data, bit-fields, atomics and block moves. */
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define APART __attribute__((noinline))

typedef struct Node {
    const struct Node *next;
    const char *name;
    short key;
    double weight;
    float small;
} Node;
typedef struct __attribute__((packed)) {
    char tag;
    long whole;
    short half;
    double real;
    float single;
    const char *text;
} Packed;
typedef struct __attribute__((packed)) {
    int a : 3;
    unsigned b : 29;
    long c : 50;
    unsigned long d : 61;
    int e : 22;
    long f : 40;
} Fields;

static volatile int one = 1;
Node ring[3] = {
    {&ring[1], "first", -1, 0.5, 1e-40f}, {&ring[2], "second" + 3, 2, -0.0, 2}, {ring, "", 3}};
Packed packed[2] = {{1, -2, 3, 4.5, 5.5f, "six"}, {7}};
Fields fields = {-2, 123456789, -5, 1UL << 60, -7, 99};
union {
    char c;
    long l;
} overlay = {'x'};
int sparse[20000] = {[7] = 7, [19999] = 9};
int *inside = &sparse[19999];
intptr_t as_number = (intptr_t)&sparse[7];
wchar_t wide[] = L"wide";
__int128 huge = (__int128)-3 << 70;
_Thread_local int per_thread = 4;
extern int other_name[20000] __attribute__((alias("sparse")));
extern int absent __attribute__((weak));
_Alignas(256) char aligned[3];
atomic_int counter = 5;
_Atomic unsigned char flags = 0xF0;

APART int original(int x) { return x + 1; }
int renamed(int x) __attribute__((alias("original")));

APART void shuffle(Packed *p, Fields *f) {
    p[1] = p[0];
    p[1].whole *= 1L << 40;
    p[1].half -= 300;
    p[1].real += p->single;
    p[1].single *= 2;
    f->c = f->c * f->a * 1000000007;
    f->d += f->b;
    f->e ^= (int)f->f;
    f->f = -f->f;
}

APART void move(long *longs, char *chars, int byte) {
    memmove(longs + 1, longs, 24);
    memmove(chars, chars + 1, 5);
    memset(longs + 4, byte, 19);
    memcpy(chars + 7, longs, 3);
    memmove(chars + 1, chars, (size_t)byte % 16);
}

int main(void) {
    const Node *node = ring;
    for (int i = 0; i < 4 * one; i++, node = node->next)
        printf("%s %d %g %g\n", node->name, node->key, node->weight, node->small);
    shuffle(packed, &fields);
    printf("%ld %d %g %g %s\n", packed[1].whole, packed[1].half, packed[1].real, packed[1].single,
           packed[1].text);
    printf("%d %u %ld %lu %d %ld\n", fields.a, fields.b, (long)fields.c, (unsigned long)fields.d,
           fields.e, (long)fields.f);
    char *volatile seen = aligned;
    per_thread += one;
    printf("%c %d %d %d %ld %d %d %d %d %d\n", overlay.c, *inside, *(int *)as_number,
           (int)wide[one], (long)(huge >> 68), per_thread, other_name[7 * one], renamed(one),
           &absent != NULL, (int)((uintptr_t)seen % 256));
    int expected = 7;
    int before = atomic_fetch_add(&counter, 2);
    int swapped = atomic_compare_exchange_strong(&counter, &expected, -1);
    int again = atomic_compare_exchange_strong(&counter, &expected, 8);
    atomic_thread_fence(memory_order_seq_cst);
    atomic_fetch_xor(&flags, 0x3C);
    printf("%d %d %d %d %d %d\n", before, swapped, again, expected, atomic_exchange(&counter, 0),
           flags);
    long longs[7] = {0x636261, 2, 3, 4, 5, 6, 7};
    char chars[16] = "0123456789ABCDE";
    move(longs, chars, 0x1A9 * one);
    printf("%lx %lx %lx %lx %s\n", longs[1], longs[3], longs[5], longs[6], chars);
    return 0;
}
