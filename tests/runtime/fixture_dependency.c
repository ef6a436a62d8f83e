/* A library that one fixture plugin needs, and that the loader cannot find. */
__attribute__((visibility("default"))) int fixture_dependency(void) { return 1; }
