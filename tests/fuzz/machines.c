/* Campaigns through GNU parallel, against an sshd of the test's own on loopback. */
#include "tests/fuzz/campaigns.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int free_port(void) {
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    cr_assert(bind(listener, (struct sockaddr *)&address, size) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    close(listener);
    return ntohs(address.sin_port);
}

/* Returns a file of logins that names the server twice. One key serves both ends. */
static const char *start_sshd(void) {
    SwArena *arena = test_arena();
    const char *key = test_path("key");
    int port = free_port();
    assert_status(RUN("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key), 0);
    if (getuid() == 0)
        mkdir("/run/sshd", 0755);
    const char *server =
        sw_format(arena,
                  "ListenAddress 127.0.0.1:%d\nHostKey %s\nAuthorizedKeysFile %s.pub\n"
                  "StrictModes no\nUsePAM no\nPasswordAuthentication no\nPidFile none\n"
                  "KexAlgorithms curve25519-sha256\n"
                  "ForceCommand cd '%s' && eval \"$SSH_ORIGINAL_COMMAND\"\n",
                  port, key, key, test_path(""));
    const char *log = test_path("sshd.log");
    START(log, "/usr/sbin/sshd", "-D", "-e", "-f", test_file("sshd_config", server));
    AWAIT(strstr(test_read(log), "listening"));
    const char *client = test_file(
        "ssh_config",
        sw_format(
            arena,
            "HostName 127.0.0.1\nPort %d\nIdentityFile %s\nIdentitiesOnly yes\nBatchMode yes\n"
            "StrictHostKeyChecking no\nUserKnownHostsFile %s\nLogLevel error\n",
            port, key, test_path("known_hosts")));
    return test_file(
        "logins",
        sw_format(arena, "# Two machines\r\nssh -F %s one\r\n\r\nssh -F %s two", client, client));
}

static const char *write_script(const char *commands) {
    const char *path = test_file("worker", sw_format(test_arena(), "#!/bin/sh\n%s", commands));
    chmod(path, 0755);
    return path;
}

/* Stands for spillway on the machines. The first worker to start is killed as it fuzzes. */
static const char *write_worker(void) {
    g_autofree char *top = g_get_current_dir();
    return write_script(sw_format(test_arena(),
                                  "export SPILLWAY_FUZZ_TOOLS='%s/build/fuzz-sabotaged'\n"
                                  "if mkdir '%s'; then exec timeout -s KILL 0.5 "
                                  "'%s/build/spillway' \"$@\" --time=100; fi\n"
                                  "SABOTAGE=reload exec '%s/build/spillway' \"$@\"\n",
                                  top, test_path("killed"), top, top));
}

Test(machines, shards_survive_a_killed_worker_and_merge_their_findings) {
    use_sabotage("reload");
    g_setenv("HOME", test_path(""), TRUE);
    Outcome outcome =
        SPILLWAY("fuzz", "--sshloginfile", start_sshd(), "--remote", write_worker(),
                 "--allocator=briggs", "--time=200", "--dir", test_path("dir"), "--json");
    assert_status(outcome, 1);
    cr_assert(g_file_test(test_path("killed"), G_FILE_TEST_IS_DIR));
    json_t *results = test_json(outcome);
    cr_assert_geq(json_array_size(json_object_get(results, "findings")), 1);
    cr_assert_gt(json_integer_value(json_object_get(results, "executions")), 0);
    cr_assert_gt(count_entries(test_path("dir/allocators/corpus")), 1);
    g_auto(GStrv) log =
        g_strsplit(g_strchomp(test_read(test_path("dir/allocators/joblog.done"))), "\n", -1);
    cr_assert_eq(g_strv_length(log), 3, "a heading and two shards");
}

/* The second shard exits with `status` before it has done anything, until it is mended. ":" is GNU
 * parallel's name for this machine. */
static void fail_a_shard_and_resume(int status, const char *complaint) {
    g_setenv("HOME", test_path(""), TRUE);
    g_autofree char *command = g_canonicalize_filename("build/spillway", NULL);
    const char *worker = write_script(
        sw_format(test_arena(),
                  "echo \"$*\" >> '%s'\n"
                  "case \"$*\" in *shard-2*) test -e '%s' || exit %d ;; esac\nexec '%s' \"$@\"\n",
                  test_path("calls"), test_path("mended"), status, command));
    const char *argv[] = {"build/spillway", "fuzz",  "--sshloginfile", test_file("logins", ":\n"),
                          "--remote",       worker,  "--shards=2",     "--harness=moves",
                          "--time=0",       "--dir", test_path("dir"), NULL};
    Outcome failed = test_spawn(argv);
    assert_status(failed, 2);
    assert_contains(failed.err, complaint);
    test_file("mended", "");
    const char *calls = test_file("calls", "");
    assert_status(test_spawn(argv), 0);
    assert_contains(test_read(calls), "shard-2");
    cr_assert_null(strstr(test_read(calls), "shard-1"));
}

Test(machines, a_second_run_repeats_only_the_shards_that_failed) {
    fail_a_shard_and_resume(9, "a shard failed");
}

Test(machines, a_shard_that_sends_nothing_back_has_failed) {
    fail_a_shard_and_resume(0, "shard 2 sent nothing back");
}

/* Services and containers often have no login shell, or one that refuses to run anything. */
Test(machines, shards_run_whatever_the_users_shell) {
    g_setenv("HOME", test_path(""), TRUE);
    const char *settings[] = {"--unset=SHELL", "SHELL=/bin/false"};
    for (size_t i = 0; i < SW_COUNT(settings); i++) {
        Outcome outcome = RUN("env", settings[i], "build/spillway", "fuzz", "--sshloginfile",
                              test_file("logins", ":\n"), "--harness=moves", "--time=0", "--json");
        assert_status(outcome, 0);
        cr_assert_gt(json_integer_value(json_object_get(test_json(outcome), "executions")), 0);
    }
}

/* Stands for spillway, and is killed on its first call. */
static const char *write_dying_worker(void) {
    g_autofree char *command = g_canonicalize_filename("build/spillway", NULL);
    return write_script(sw_format(test_arena(),
                                  "mkdir '%s' 2>/dev/null && kill -KILL $$\nexec '%s' \"$@\"\n",
                                  test_path("killed"), command));
}

static double spill_cost(json_t *gap, size_t function) {
    double cost = -1;
    json_unpack(json_array_get(json_object_get(gap, "functions"), function), "{s{s{sF}}}",
                "allocators", "briggs", "spill_cost", &cost);
    return cost;
}

Test(machines, a_sweep_survives_a_killed_worker_and_agrees_with_gap) {
    g_setenv("HOME", test_path(""), TRUE);
    const char *first = "corpus/examples/lecture.sir";
    const char *second =
        test_file("a {name}.sir", SPILLWAY_FAST("gen", "--avoid=call", "--pressure=9").out);
    Outcome swept = SPILLWAY("sweep", first, second, "--sshloginfile", start_sshd(), "--remote",
                             write_dying_worker(), "--json", "--", "--regs=4", "--timeout=0",
                             "--allocator=briggs");
    assert_status(swept, 0);
    cr_assert(g_file_test(test_path("killed"), G_FILE_TEST_IS_DIR));
    json_t *there = test_json(swept);
    json_t *here = test_json(SPILLWAY_FAST("gap", first, second, "--json", "--regs=4",
                                           "--timeout=0", "--allocator=briggs"));
    size_t count = json_array_size(json_object_get(here, "functions"));
    cr_assert_eq(json_array_size(json_object_get(there, "functions")), count);
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(spill_cost(there, i), spill_cost(here, i));
    cr_assert_gt(spill_cost(there, count - 1), 0);
    json_t *last = json_array_get(json_object_get(there, "functions"), count - 1);
    cr_assert_str_eq(json_string_value(json_object_get(last, "file")), second);
}

Test(machines, a_sweep_passes_on_what_gap_refuses) {
    g_setenv("HOME", test_path(""), TRUE);
    const char *file = "corpus/examples/lecture.sir";
    Outcome outcome = SPILLWAY_FAST("sweep", file, "--sshloginfile", test_file("logins", ":"), "--",
                                    "--allocator=nothing");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "'nothing'");
    assert_status(SPILLWAY_FAST("sweep", file), 2);
}
