add_test_program()

add_test_library(rule_breaker rule_breaker.c)
