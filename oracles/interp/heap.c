/* Heap blocks. A block of size class N has 2^N pages. Its bytes go back to the host when it is
 * freed, but its addresses rest in a quarantine, so that stale pointers keep failing. */
#include "oracles/interp/machine.h"

#include <inttypes.h>
#include <stdlib.h>

#define QUARANTINE_PAGES 16384U
#define HOST_OVERHEAD 24
#define BLOCK_HEADER 8
#define MAX_BLOCK_BYTES UINT32_MAX
#define MAX_SKEW 0x7FF0

static uint32_t size_class(uint64_t bytes) {
    uint32_t cls = 0;
    while (1ULL << cls < sw_pages_for(bytes))
        cls++;
    return cls;
}

static uint32_t take_pages(SwMachine *m, uint32_t cls) {
    SwSpace *heap = &m->memory.spaces[SW_SPACE_HEAP];
    SwQuarantine *freed = &m->memory.freed[cls];
    if (freed->count > 1 + (QUARANTINE_PAGES >> cls)) {
        uint32_t first = freed->first;
        freed->first = heap->pages[first].link;
        freed->count--;
        return first;
    }
    sw_add_pages(m, SW_SPACE_HEAP, 1ULL << cls, (SwPage){.symbol = SW_NONE});
    return (uint32_t)(heap->count - (1ULL << cls));
}

uint64_t sw_heap_allocate(SwMachine *m, uint64_t size, uint64_t align) {
    if (size > MAX_BLOCK_BYTES || align > SW_MAX_OBJECT_BYTES)
        sw_stop(m, SW_RUN_LIMIT, "a heap block of %" PRIu64 " bytes is too large", size);
    sw_spend(m, size / 256);
    sw_claim(m, size + HOST_OVERHEAD);
    uint32_t cls = size_class(MAX_SKEW + align + size);
    uint32_t first = take_pages(m, cls);
    uint8_t *bytes = calloc(SW_MAX(size, 1), 1);
    if (!bytes)
        sw_stop(m, SW_RUN_LIMIT, "the host is out of memory");

    /* Blocks start at varied offsets, for the sake of programs that hash their pointers. */
    uint64_t start = sw_page_address(SW_SPACE_HEAP, first) + (first * 16ULL * 37 & MAX_SKEW);
    SwSpace *heap = &m->memory.spaces[SW_SPACE_HEAP];
    SwPage entry = {sw_round_up(start, align),
                    bytes,
                    (uint32_t)size,
                    (uint32_t)size,
                    SW_NONE,
                    cls,
                    sw_pack(heap, size + BLOCK_HEADER, align)};
    SwPage *pages = heap->pages + first;
    pages[0] = entry;
    for (uint32_t i = 1; i < 1U << cls; i++)
        pages[i] = entry;
    return entry.base;
}

static SwPage *live_block(SwMachine *m, uint64_t address) {
    SwPage *page = sw_page_at(&m->memory, address);
    if (address >> SW_SPACE_BITS != SW_SPACE_HEAP || !page || page->base != address)
        sw_stop(m, SW_RUN_TRAPPED, "0x%" PRIx64 " is not the address of a heap block", address);
    if (!page->bytes)
        sw_stop(m, SW_RUN_TRAPPED, "the heap block was already freed");
    return page;
}

uint64_t sw_heap_size(SwMachine *m, uint64_t address) { return live_block(m, address)->readable; }

void sw_heap_free(SwMachine *m, uint64_t address) {
    SwPage block = *live_block(m, address);
    SwPage *pages = m->memory.spaces[SW_SPACE_HEAP].pages;
    uint32_t first = (uint32_t)sw_page_number(address);
    while (first && pages[first - 1].base == address)
        first--;
    free(block.bytes);
    m->memory.used -= block.readable + (uint64_t)HOST_OVERHEAD;
    for (uint32_t i = 0; i < 1U << block.link; i++)
        pages[first + i] = (SwPage){.base = address, .symbol = SW_NONE};

    SwQuarantine *freed = &m->memory.freed[block.link];
    *(freed->count++ ? &pages[freed->last].link : &freed->first) = first;
    freed->last = first;
}
