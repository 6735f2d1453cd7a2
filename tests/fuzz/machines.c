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

/* Stands for spillway on the machines. The first worker to start is killed as it fuzzes. */
static const char *write_worker(void) {
    g_autofree char *top = g_get_current_dir();
    const char *path =
        test_file("worker", sw_format(test_arena(),
                                      "#!/bin/sh\n"
                                      "export SPILLWAY_FUZZ_TOOLS='%s/build/fuzz-sabotaged'\n"
                                      "if mkdir '%s'; then exec timeout -s KILL 0.5 "
                                      "'%s/build/spillway' \"$@\" --time=100; fi\n"
                                      "SABOTAGE=reload exec '%s/build/spillway' \"$@\"\n",
                                      top, test_path("killed"), top, top));
    chmod(path, 0755);
    return path;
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

/* ":" is GNU parallel's name for this machine. */
Test(machines, a_second_run_repeats_only_the_shards_that_failed) {
    g_setenv("HOME", test_path(""), TRUE);
    g_autofree char *command = g_canonicalize_filename("build/spillway", NULL);
    const char *worker = test_file(
        "worker",
        sw_format(test_arena(),
                  "#!/bin/sh\necho \"$*\" >> '%s'\n"
                  "case \"$*\" in *shard-2*) test -e '%s' || exit 9 ;; esac\nexec '%s' \"$@\"\n",
                  test_path("calls"), test_path("mended"), command));
    chmod(worker, 0755);
    const char *argv[] = {"build/spillway", "fuzz",  "--sshloginfile", test_file("logins", ":\n"),
                          "--remote",       worker,  "--shards=2",     "--harness=moves",
                          "--time=0",       "--dir", test_path("dir"), NULL};
    assert_status(test_spawn(argv), 2);
    test_file("mended", "");
    const char *calls = test_file("calls", "");
    assert_status(test_spawn(argv), 0);
    assert_contains(test_read(calls), "shard-2");
    cr_assert_null(strstr(test_read(calls), "shard-1"));
}
