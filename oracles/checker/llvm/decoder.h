/* The decoder of LLVM's machine code, before and after one pass.
 *
 * Both sides name physical registers, virtual registers and spill slots. Before the pass all of
 * these are variables, and after it all are locations, so one decoder serves the allocators, the
 * coalescer, stack slot colouring and copy propagation. It counts in bytes.
 *
 * An instruction is an anchor if both sides have it, in the same order. The others float: copies,
 * spills, reloads, and whatever has no effect but its results and was deleted or repeated. Between
 * two anchors the source's floating instructions say which variables are equal, and the result's
 * say which locations are.
 *
 *   pair.c      finds the anchors
 *   operands.c  each operand meets its constraints
 *   anchors.c   the steps of an anchor
 *   floating.c  the steps of the others
 *   marks.c     `dead`, `killed`, `undef` and the live-in lists, as claims that values are lost
 *   zeros.c     the zeros above a 32-bit result
 *   control.c   blocks and edges, those that leave from a call included
 *   places.c    operands as ranges of lanes and cells, and their names */
#ifndef SW_CHECKER_LLVM_DECODER_H
#define SW_CHECKER_LLVM_DECODER_H

#include "core/llvm/dump.h"
#include "core/support/error.h"
#include "oracles/checker/trace.h"

/* Bytes of the register file, a bit for each. */
typedef uint64_t *SwByteSet;

/* The first `bytes` of some extents, from `base`; or with no extents, of one that starts there. */
typedef struct {
    const SwExtent *extents;
    uint32_t base, bytes;
} SwPlace;

/* The code before the pass, or after it. Either's registers lie at their addresses in the file. */
typedef struct {
    SwLlvmCode code;
    SwStepKind copy, lose; /* the steps that do so on this side */
    uint32_t *value_at;    /* by virtual register or slot: its first lane or cell */
    uint32_t named_end;    /* past the last of those */
    uint32_t *size;        /* the trace's count of this side's lanes or cells */
    uint32_t temporary;    /* SW_WIDEST bytes for a copy to pass through */
    SwByteSet
        stale; /* a set for each block: what its predecessors leave that is not marked live-in */
} SwSide;

#define SW_WIDEST SW_MAX_VALUE_BYTES
#define SW_MEMORY_BYTES 8U

/* Where an instruction that may be repeated leaves its inputs, as ghosts, and its results, in cells
 * that nothing else writes. A repetition that finds the same inputs takes the results from there.
 */
typedef struct {
    uint32_t *at; /* by operand its ghost, then by operand its cell; NULL if it is not recorded */
    uint32_t memory; /* the ghost of the state of memory, if it loads */
} SwRecord;

typedef struct {
    SwArena *arena;
    const SwLlvmDump *dump;
    const SwLlvmStage *stage;
    SwError *error;
    uint32_t culprit; /* an instruction of the result, or SW_NONE */
    bool float_all;   /* every instruction that LLVM may rematerialise */
    bool with_marks;
    const SwProbeInst *only_setjmp; /* of the source, that may return twice; NULL for all */
    SwSide source, result;
    SwTrace trace;

    /* From places.c. */
    uint32_t set_words; /* the register file ends, here, after the last register that is named */
    SwByteSet named;    /* by some operand or live-in list, on either side */
    SwByteSet reserved, spare_set;
    uint32_t nowhere;                  /* SW_WIDEST cells that never hold anything */
    uint32_t scratch;                  /* as many, for a result that goes nowhere */
    uint32_t memory_lane, memory_cell; /* a variable that every effect redefines */

    /* From pair.c. */
    SwLists forms_of;    /* by instruction of the source */
    uint32_t *anchor_of; /* by instruction of the result: the source's, or SW_NONE if it floats */
    uint32_t *partner;   /* the converse */

    /* From floating.c. */
    SwMap constant_ids, candidate_ids;
    SwLists candidates; /* by shape: the forms that a floating instruction of the result may be */
    SW_VEC(SwProbeForm) forms;
    SwRecord *records; /* by instruction of the source */
    uint32_t first_ghost;
    SwPlace recorded;       /* the cells of all the records */
    SwMap stored_constants; /* by the shape of a store of one: the source's operand that it replaces
                             */

    /* From zeros.c. */
    bool *lacks_zeros; /* by value of the source */
    uint32_t zeros;    /* constants; SW_NONE if the source does not count on any */
} SwDecoder;

/* The origin of a form that is the instruction itself. */
#define SW_SAME_ORDER SW_NONE

static inline SwProbeForm sw_own_form(const SwDecoder *decoder, uint32_t inst) {
    return (SwProbeForm){
        inst,   decoder->source.code.insts[inst].shape, SW_SAME_ORDER, SW_NONE, SW_NONE, SW_NONE,
        SW_NONE};
}

static inline uint32_t sw_origin(const SwDecoder *decoder, const SwProbeForm *form, uint32_t at) {
    return form->first_origin == SW_SAME_ORDER ? at
                                               : decoder->stage->origins[form->first_origin + at];
}

/* A finding at instruction `at` of the result. */
SW_PRINTF(4)
bool sw_reject_llvm(SwDecoder *decoder, uint32_t at, const char *rule, const char *format, ...);

/* ---- places.c ---- */

static inline SwPlace sw_run_of(uint32_t first, uint32_t bytes) {
    return (SwPlace){NULL, first, bytes};
}

void sw_lay_out(SwDecoder *decoder);
uint32_t sw_take_space(const SwSide *side, uint32_t bytes);

/* What reading the operand reads, and what writing it writes. */
SwPlace sw_read_place(const SwDecoder *decoder, const SwSide *side, const SwProbeOperand *operand);
SwPlace sw_written_place(const SwDecoder *decoder, const SwSide *side,
                         const SwProbeOperand *operand);
SwPlace sw_whole_value(const SwSide *side, const SwProbeOperand *operand);

/* Steps over the bytes that the two places have in common, from byte `skip` on. For a step that has
 * no `from`, see sw_step_on. */
void sw_step_across(SwDecoder *decoder, SwStepKind kind, SwPlace to, SwPlace from, uint32_t skip);
void sw_step_on(SwDecoder *decoder, SwStepKind kind, SwPlace place, uint32_t skip);

/* Lanes past the end of the cells are found nowhere, or are defined nowhere. */
void sw_use_at(SwDecoder *decoder, SwPlace lanes, SwPlace cells);
void sw_define_at(SwDecoder *decoder, SwPlace lanes, SwPlace cells);

bool sw_operands_overlap(const SwDecoder *decoder, const SwProbeOperand *a,
                         const SwProbeOperand *b);

bool sw_is_named(const SwDecoder *decoder, uint32_t byte);
SwByteSet sw_byte_set(const SwDecoder *decoder);
void sw_set_bytes(const SwDecoder *decoder, SwByteSet set, SwPlace place, bool value);

/* A step for each run of the set's bytes, between the file and its image at `other`. */
void sw_step_on_set(SwDecoder *decoder, SwStepKind kind, const uint64_t *set, uint32_t to,
                    uint32_t from);

/* Loses, on both sides, what a call with this mask destroys. */
void sw_apply_mask(SwDecoder *decoder, const SwProbeOperand *mask);

/* ---- The passes, in order ---- */

bool sw_pair_insts(SwDecoder *decoder);
void sw_find_candidates(SwDecoder *decoder);
void sw_find_zeros(SwDecoder *decoder);
void sw_find_stale(SwDecoder *decoder, SwSide *side);
bool sw_decode_blocks(SwDecoder *decoder);

/* ---- One instruction ---- */

/* By implicit operand of a source instruction: its place among the result's operands, or SW_NONE.
 */
typedef struct {
    uint32_t at[UINT8_MAX];
    bool is_real[UINT8_MAX]; /* by operand of the result: it is more than a mark */
} SwImplicits;

/* An implicit definition that writes nothing, and tells later passes that a wider register is live.
 */
bool sw_is_mark(const SwDecoder *decoder, const SwLlvmCode *code, const SwProbeInst *inst,
                uint32_t operand);

void sw_match_implicits(const SwDecoder *decoder, uint32_t source_at, uint32_t at,
                        SwImplicits *implicits);
bool sw_check_anchor_operands(SwDecoder *decoder, const SwProbeForm *form, uint32_t at,
                              const SwImplicits *implicits, bool is_only_form);
bool sw_check_floating_operands(SwDecoder *decoder, uint32_t at);

bool sw_decode_anchor(SwDecoder *decoder, uint32_t at);
void sw_decode_source_floating(SwDecoder *decoder, uint32_t source_at);
bool sw_decode_result_floating(SwDecoder *decoder, uint32_t at);

/* The uses that make instruction `at` of the result an instance of the form: of the source's
 * variables or, for one that floats, of its ghosts. */
void sw_use_form(SwDecoder *decoder, const SwProbeForm *form, uint32_t at,
                 const SwImplicits *implicits, bool of_ghosts);

/* For a recorded instruction of the source. The first does nothing for any other. */
void sw_record_inputs(SwDecoder *decoder, uint32_t source_at);
SwPlace sw_recorded_input(const SwDecoder *decoder, uint32_t source_at, uint32_t operand);
SwPlace sw_recorded_result(const SwDecoder *decoder, uint32_t source_at, uint32_t operand);

/* The cells that hold what instruction `load` of the source loaded. */
SwPlace sw_loaded_value(SwDecoder *decoder, uint32_t load);

/* A definition of part of a virtual register may give up the rest. */
void sw_lose_undefined_rest(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst);

/* A copy of a physical register to itself makes no code, until copies have become real moves. */
static inline bool sw_copies_in_place(const SwLlvmCode *code, const SwProbeInst *inst) {
    const SwProbeOperand *to = &sw_llvm_operands(code, inst)[inst->to];
    const SwProbeOperand *from = &sw_llvm_operands(code, inst)[inst->from];
    return !code->head->has_prologue && to->base == SW_PROBE_PHYSICAL && from->base == to->base &&
           from->id == to->id;
}

/* Puts zeros above each 32-bit result of the instruction; or in bytes 4 to 7 of the place. */
void sw_clear_tops(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst);
void sw_clear_top(SwDecoder *decoder, const SwSide *side, SwPlace written);

/* `is_real` is SwImplicits's, for an anchor of the result; else NULL. */
void sw_apply_marks(SwDecoder *decoder, const SwSide *side, const SwProbeInst *inst,
                    const bool *is_real);

#endif
