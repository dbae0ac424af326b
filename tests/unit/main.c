/* main.c: runs the one suite that a unit test defines. Check gives each test a process of its own. */
#include <check.h>
#include <stdlib.h>

Suite *test_suite(void);

int main(void)
{
    setenv("CK_DEFAULT_TIMEOUT", "60", 0); /* Check's own four seconds are too few under a sanitizer. */
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
