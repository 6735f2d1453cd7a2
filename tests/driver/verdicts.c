/* The verdicts on a file's functions. */
#include "oracles/driver/verdict.h"
#include "tests/support/support.h"

static SwAllocation *fail_on_g(const SwAllocator *self, SwArena *arena, const SwProblem *problem,
                               SwError *error) {
    (void)self;
    if (strcmp(problem->function->name, "g") != 0)
        return sw_allocators[0]->allocate(sw_allocators[0], arena, problem, error);
    sw_finding(error, "test", "it fails");
    return NULL;
}

Test(driver, check_names_the_function_that_fails_and_judges_the_others) {
    const char *path = test_file("three.sir", "sir 1\n"
                                              "function @f {\n  params\n  ret\n}\n"
                                              "function @g {\n  params\n  ret\n}\n"
                                              "function @h {\n  params\n  ret\n}\n");
    const SwAllocator *both[] = {&(SwAllocator){"faulty", fail_on_g}, sw_allocators[0]};
    SwCheckedFile file = sw_check_file(test_arena(), path, (SwAllocators){both, 2},
                                       &(SwSettings){.weights = sw_default_prices}, 0);
    cr_assert_eq(file.failures.count, 1);
    cr_assert_str_eq(file.failures.at[0].function, "g");
    const SwVerdict expected[] = {SW_VERDICT_CORRECT, SW_VERDICT_WRONG, SW_VERDICT_CORRECT};
    for (size_t i = 0; i < SW_COUNT(expected); i++) {
        cr_assert_eq(file.allocators.at[0].functions[i], expected[i]);
        cr_assert_eq(file.allocators.at[1].functions[i], SW_VERDICT_CORRECT);
    }
}
