/* behaviours NAME: a program that does one thing which a tracer could get wrong. */
#include <cblas.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST = 1000000, ORDER = 64, THREADS = 100 };

static float vector[LONGEST];
static jmp_buf after_error;

static void dots(int length, int count)
{
    for (int i = 0; i < count; i++)
        cblas_sdot(length, vector, 1, vector, 1);
}

static void *run_thread(void *unused)
{
    dots(8, 5000);
    return unused;
}

static void threads(void)
{
    pthread_t started[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&started[i], NULL, run_thread, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(started[i], NULL);
}

static void few(void)
{
    dots(8, 10);
}

static bool has_cpu_time_left(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec == 0 && used.tv_nsec < 500000000;
}

/* Half a second of the main thread's CPU time, in calls. */
static void calling(void)
{
    while (has_cpu_time_left())
        dots(LONGEST, 10);
}

/* The same outside any call, while another thread makes them. */
static void meanwhile(void)
{
    pthread_t started;
    pthread_create(&started, NULL, run_thread, NULL);
    while (has_cpu_time_left())
        continue;
    pthread_join(started, NULL);
}

/* Prints the number of a child that outlives it. */
static void orphan(void)
{
    const pid_t child = fork();
    if (child == 0)
        sleep(200);
    else
        printf("%d\n", child);
}

/* 58 calls: their time pays for comparing the matrix in full, but they hold only 29 pairs. */
static void brief_reuse(void)
{
    static float c[LONGEST];
    for (int call = 0; call < 58; call++) {
        vector[LONGEST - 1] = (float)call;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 32, 30000, 32, 1, vector, 32,
                    vector + LONGEST - (size_t)32 * 30000, 30000, 0, c, 30000);
    }
}

static void family(void)
{
    few();
    for (int i = 0; i < 3; i++)
        if (fork() == 0) {
            dots(16, 100);
            _exit(0);
        }
    while (wait(NULL) > 0)
        continue;
    execl("/proc/self/exe", "behaviours", "few", NULL);
}

static void killed(void)
{
    few();
    raise(SIGKILL);
}

/* Prints its process number once its calls are made. */
static void waits(void)
{
    few();
    dprintf(STDOUT_FILENO, "%d\n", getpid());
    sleep(200);
}

static void stubborn(void)
{
    signal(SIGTERM, SIG_IGN);
    waits();
}

static void shapes(void)
{
    for (int m = 1; m <= 100; m++)
        for (int n = 1; n <= 100; n++)
            for (int k = 1; k <= 100; k++)
                cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, vector, k,
                            vector, n, 0, vector + LONGEST / 2, n);
}

/* Three gemvs, told apart by their rows: the matrix stays, is rewritten, or has one element
 * changed that no sample looks at. */
static void reuse(void)
{
    static float a[ORDER * ORDER], x[ORDER], y[ORDER];
    for (int rows = ORDER; rows > ORDER - 3; rows--)
        for (int call = 0; call < 20000; call++) {
            const int changed = rows == ORDER ? 0 : rows == ORDER - 1 ? ORDER * ORDER : 2;
            for (int i = changed == 2; i < changed; i++)
                a[i] = (float)call;
            x[0] = (float)call;
            cblas_sgemv(CblasRowMajor, CblasNoTrans, rows, ORDER, 1, a, ORDER, x, 1, 0, y, 1);
        }
    for (int call = 0; call < 20000; call++) { /* a new matrix for every 50 short calls */
        a[0] = (float)(call - call % 50);
        x[0] = (float)call;
        cblas_sgemv(CblasRowMajor, CblasNoTrans, 8, ORDER, 1, a, ORDER, x, 1, 0, y, 1);
    }
}

/* Replaces the library's handler of bad arguments, as R's and Octave's do. */
__attribute__((visibility("default"))) void xerbla_(void);
void xerbla_(void)
{
    longjmp(after_error, 1);
}

static void jumps(void)
{
    if (setjmp(after_error) == 0)
        cblas_sgemv(CblasRowMajor, CblasNoTrans, 4, 4, 1, vector, 1, vector, 1, 0, vector + 99, 1);
    else
        few();
}

/* What a first call, which does the most, could disturb. */
static void state(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    few();
    const int error = errno, flags = fetestexcept(FE_ALL_EXCEPT);
    printf("errno %d, flags %d, next descriptor %d\n", error, flags, dup(STDOUT_FILENO));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } BEHAVIOURS[] = {{"threads", threads},   {"few", few},
                      {"family", family},     {"killed", killed},
                      {"waits", waits},       {"reuse", reuse},
                      {"stubborn", stubborn}, {"shapes", shapes},
                      {"jumps", jumps},       {"state", state},
                      {"calling", calling},   {"meanwhile", meanwhile},
                      {"orphan", orphan},     {"brief-reuse", brief_reuse}};
    for (size_t i = 0; argc == 2 && i < sizeof BEHAVIOURS / sizeof *BEHAVIOURS; i++)
        if (strcmp(argv[1], BEHAVIOURS[i].name) == 0) {
            BEHAVIOURS[i].run();
            return 0;
        }
    return 2;
}
