#include "tests/unit/suite.h"

int main(void)
{
    SRunner *runner = srunner_create(test_suite());
    srunner_set_fork_status(runner, CK_NOFORK); /* No time limit, and one leak check for all. */
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
