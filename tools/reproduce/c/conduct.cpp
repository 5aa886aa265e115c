#include "tools/reproduce/c/conduct.hpp"

#include <fmt/format.h>

namespace ksweep {
namespace {

constexpr const char* modes_definition =
    R"(static int modes(void) {  // the rounding mode, the traps, and whether subnormal numbers are flushed
  volatile double tiny = 3e-308, quarter = tiny / 4;
  return fegetround() | fegetexcept() << 16 | (quarter * 4 == 0) << 30;
}
)";

Conduct leak_in_c(const std::string& reason) {
  const char* amount =
      mentions(reason, "thread")       ? R"(struct stat tasks; stat("/proc/self/task", &tasks); return tasks.st_nlink;)"
      : mentions(reason, "descriptor") ? "int lowest = dup(0); close(lowest); return lowest;"
      : mentions(reason, "allocated")
          ? "return mallinfo2().uordblks + mallinfo2().hblkhd;"
          : R"(long pages = 0; FILE *file = fopen("/proc/self/statm", "r"); fscanf(file, "%ld", &pages); fclose(file); return pages;)";
  return {{fmt::format("static long in_use(void) {{\n  {}\n}}\n", amount)},
          R"(  for (int i = 0; i < 64; i++) call();  // pools and caches fill
  long before = in_use();
  for (int i = 0; i < 64; i++) call();
  if (in_use() - before >= 32) { printf("what is in use grew by %ld in 64 calls\n", in_use() - before); return 1; }
)"};
}

}  // namespace

Conduct conduct_in_c(std::string_view calling, const Outcome& fault, const ProgramStyle& style, bool has_other_caller) {
  if (has_other_caller) {
    return {{"static volatile int is_done;\n"
             "static void *keep_calling(void *unused) { while (!is_done) other_call(); return unused; }\n"},
            R"(  pthread_t other;
  pthread_create(&other, NULL, keep_calling, NULL);
  int status = 0;
  for (time_t end = time(NULL) + 5; status == 0 && time(NULL) < end;) status = call();
  is_done = 1;
  pthread_join(other, NULL);
  if (status) return 1;
)"};
  }
  if (fault.symptom == Symptom::leak) return leak_in_c(fault.reason);
  if (calling == "after-loading") {
    return {
        {modes_definition},
        "  if (modes() != FE_TONEAREST) { puts(\"loading the library changed the floating-point modes\"); return 1; }\n"
        "  if (call()) return 1;\n"};
  }
  if (calling == "watching-modes") {
    return {{modes_definition}, R"(  for (int round = 0; round < 2; round++) {
    fesetround(round ? FE_TOWARDZERO : FE_TONEAREST);
    int before = modes();
    if (call() && round == 0) return 1;
    if (modes() != before) { puts("the call changed the floating-point modes"); return 1; }
  }
)"};
  }
  if (calling == "after-fork") {
    return {{}, R"(  if (call()) return 1;
  if (fork() == 0) { alarm(10); exit(call()); }
  int status;
  wait(&status);
  if (status != 0) { puts("the call failed in the child of a fork"); return 1; }
  if (call()) return 1;
)"};
  }
  if (calling == "on-small-stack") {
    return {{"static void *call_on_thread(void *status) { *(int *)status = call(); return NULL; }\n"},
            R"(  int status = 1;
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 1 << 20);
  pthread_attr_setguardsize(&attributes, 64 << 20);
  pthread_create(&thread, &attributes, call_on_thread, &status);
  pthread_join(thread, NULL);
  if (status) return 1;
)"};
  }
  if (style.repeats) return {{}, "  for (time_t end = time(NULL) + 5; time(NULL) < end;)\n    if (call()) return 1;\n"};
  if (calling == "repeatedly") return {{}, "  for (int i = 0; i < 512; i++)\n    if (call()) return 1;\n"};
  // The loader uses the stack in a first call.
  if (!style.fills_stack && (calling == "once" || (calling == "read-only" && !fault.operand.empty()))) return {};
  return {{}, "  if (call() || call()) return 1;\n"};
}

CodeParts filled_stack_in_c(bool varies) {
  return {{R"(// As earlier calls do, for a routine that uses a variable which it has not set.
__attribute__((noinline)) static void fill_stack(int number) {
  volatile int stack[16384];
  for (int i = 0; i < 16384; i++) stack[i] = number;
  (void)stack;
}
)"},
          varies ? "  fill_stack(rand() % 100 << rand() % 20);\n"
                 : "  fill_stack(0x7FF87FF8);  // NaN, or a huge integer\n"};
}

CodeParts watched_heap_in_c() {
  return {
      {R"(// Each block from malloc is full of NaN, with known bytes around it, and is kept so that those can be checked.
static char *block[256];
static size_t block_bytes[256];
static int block_count, is_watching;
void *__libc_malloc(size_t);
void *malloc(size_t bytes) {
  if (!is_watching || block_count == 256) return __libc_malloc(bytes);
  block_bytes[block_count] = bytes;
  block[block_count] = (char *)memset(__libc_malloc(bytes + 8192), 0x7E, bytes + 8192) + 4096;
  return memset(block[block_count++], 0xFF, bytes);
}
void free(void *unused) { (void)unused; }
)"},
      "  is_watching = 1;\n",
      R"(  is_watching = 0;
  for (int b = 0; b < block_count; b++)
    for (int i = 0; i < 4096; i++)
      if (block[b][-1 - i] != 0x7E || block[b][block_bytes[b] + i] != 0x7E) {
        printf("the library wrote outside %zu bytes that it took from malloc\n", block_bytes[b]);
        return 1;
      }
)"};
}

}  // namespace ksweep
