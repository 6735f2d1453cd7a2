/* Shortest paths and a spanning tree, through callbacks, so that many values live across indirect
 * calls. The distances must certify themselves, and Prim's tree must weigh as much as Kruskal's. */
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 40, NODES = SIDE * SIDE, EDGES = 2 * NODES };

typedef struct {
    int from, to, length;
} Edge;

typedef struct {
    int key, node;
} Entry;

typedef struct {
    Entry entries[2 * EDGES + 1];
    int count;
    bool (*before)(Entry, Entry);
} Heap;

/* A grid on a torus. Edges 2 n and 2 n + 1 lead east and south from node n. */
static Edge edges[EDGES];

static void build_grid(void) {
    uint32_t state = 1;
    for (int i = 0; i < EDGES; i++) {
        int node = i / 2, row = node / SIDE, column = node % SIDE;
        int to = i % 2 ? (row + 1) % SIDE * SIDE + column : row * SIDE + (column + 1) % SIDE;
        state = state * 1664525 + 1013904223;
        edges[i] = (Edge){node, to, 1 + (int)(state >> 22)};
    }
}

/* One of the four edges at a node, turned to lead away from it. */
static Edge edge_from(int node, int direction) {
    if (direction < 2)
        return edges[2 * node + direction];
    int west = node - node % SIDE + (node + SIDE - 1) % SIDE, north = (node + NODES - SIDE) % NODES;
    Edge edge = direction == 2 ? edges[2 * west] : edges[2 * north + 1];
    return (Edge){node, edge.from, edge.length};
}

static void push(Heap *heap, Entry entry) {
    int hole = heap->count++;
    for (; hole > 0 && heap->before(entry, heap->entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->entries[hole] = heap->entries[(hole - 1) / 2];
    heap->entries[hole] = entry;
}

static Entry pop(Heap *heap) {
    Entry *entries = heap->entries, first = entries[0], last = entries[--heap->count];
    int hole = 0;
    for (int child = 1; child < heap->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < heap->count && heap->before(entries[child + 1], entries[child]);
        if (!heap->before(entries[child], last))
            break;
        entries[hole] = entries[child];
    }
    entries[hole] = last;
    return first;
}

/* Settles the nodes in order of key from node 0, and returns the sum of their keys. `extend` gives
 * a key from the one before it and an edge's length. */
long search(Heap *heap, int (*extend)(int key, int length), int keys[NODES]) {
    bool settled[NODES] = {false};
    long sum = 0;
    for (int node = 0; node < NODES; node++)
        keys[node] = node ? INT_MAX : 0;
    for (push(heap, (Entry){0, 0}); heap->count > 0;) {
        Entry entry = pop(heap);
        if (settled[entry.node])
            continue;
        settled[entry.node] = true;
        sum += entry.key;
        for (int direction = 0; direction < 4; direction++) {
            Edge edge = edge_from(entry.node, direction);
            int key = extend(entry.key, edge.length);
            if (!settled[edge.to] && key < keys[edge.to]) {
                keys[edge.to] = key;
                push(heap, (Entry){key, edge.to});
            }
        }
    }
    return sum;
}

static bool has_lower_key(Entry a, Entry b) { return a.key < b.key; }
static int as_dijkstra(int key, int length) { return key + length; }
static int as_prim(int key, int length) { return (void)key, length; }

/* Bellman's equations, which only the true distances satisfy. */
static bool are_shortest(const int distances[NODES]) {
    bool ok = distances[0] == 0;
    for (int node = 1; node < NODES; node++) {
        long best = LONG_MAX;
        for (int direction = 0; direction < 4; direction++) {
            Edge edge = edge_from(node, direction);
            long through = (long)distances[edge.to] + edge.length;
            best = through < best ? through : best;
        }
        ok &= distances[node] == best;
    }
    return ok;
}

static int by_length(const void *a, const void *b) {
    return ((const Edge *)a)->length - ((const Edge *)b)->length;
}

static int find_root(int *parents, int node) {
    return parents[node] == node ? node : (parents[node] = find_root(parents, parents[node]));
}

/* Sorts the edges, after which `edge_from` is of no use. */
static long kruskal(void) {
    int parents[NODES];
    for (int node = 0; node < NODES; node++)
        parents[node] = node;
    qsort(edges, EDGES, sizeof edges[0], by_length);
    long weight = 0;
    for (int i = 0; i < EDGES; i++) {
        int one = find_root(parents, edges[i].from), other = find_root(parents, edges[i].to);
        parents[one] = other;
        weight += one != other ? edges[i].length : 0;
    }
    return weight;
}

int main(void) {
    static Heap heap = {.before = has_lower_key};
    static int keys[NODES];
    build_grid();
    printf("sum of distances: %ld\n", search(&heap, as_dijkstra, keys));
    bool ok = are_shortest(keys);
    long by_prim = search(&heap, as_prim, keys);
    long by_kruskal = kruskal();
    printf("spanning tree: %ld by Prim, %ld by Kruskal\n", by_prim, by_kruskal);
    ok &= by_prim == by_kruskal;
    puts(ok ? "ok" : "FAILED");
    return !ok;
}
