"""Every command of vmdiag, against a VM that runs Tomcat."""

import json
import os
import pty
import re
import signal
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

import pytest

from diagnose.hprof_reader import Dump
from diagnose.live_vm import (COLLECTORS, PATIENCE, client_count, command, running, socket_of,
                              started, wait_until)
from support import ENGINES, JAVA, TESTS, class_path, compile_java, jar, run, tool

TOMCAT = [jar("tomcat10-embed-core"), jar("jakarta-annotation-api")]
HOSTILE = 'odd\x1b[31m;\n"\U0001f600'


class Server:
    def __init__(self, vm, folder, shop):
        self.vm, self.folder, self.shop, self.pid = vm, folder, shop, vm.pid

    def get(self, path):
        connection = HTTPConnection("127.0.0.1", int(self.vm.greeting), timeout=PATIENCE)
        connection.request("GET", path, headers={"Connection": "close"})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def order(self, line):
        print(line, file=self.vm.stdin, flush=True)
        assert self.vm.stdout.readline() == "done\n"

    @contextmanager
    def busy(self, work):
        self.order(work)
        try:
            yield
        finally:
            self.order("rest")

    def run(self, *words, **options):
        return run(tool("vmdiag"), self.pid, *words, **options)

    def text(self, *words, **options):
        return self.run(*words, **options).check().stdout

    def records(self, *words, **options):
        return parse(self.text(*words, "--json", **options))

    def loader(self, application):
        return next(cls["loader"] for cls in self.records("sc", "Shop")
                    if f"/{application}/" in cls["source"])

    @contextmanager
    def watching(self, *words, **options):
        with started(tool("vmdiag"), self.pid, "watch", *words, cwd=self.folder,
                     stderr=subprocess.PIPE, **options) as watcher:
            assert "watching" in watcher.stderr.readline()
            yield watcher

    def watch(self, *words, paths):
        with self.watching(*words) as watcher:
            for path in paths:
                self.get(path)
            output, _ = watcher.communicate(timeout=PATIENCE)
        assert watcher.returncode == 0
        return output


def parse(lines):
    return [json.loads(line) for line in lines.split("\n")[:-1]]


@contextmanager
def serving(folder, *options):
    server = compile_java(TESTS / "diagnose" / "server", classpath=TOMCAT)
    shop = compile_java(TESTS / "diagnose" / "shop", classpath=[server, *TOMCAT])
    with running("-Xmx128m", *options, "-cp", class_path(server, *TOMCAT), "Server", shop,
                 cwd=folder) as vm:
        yield Server(vm, folder, shop)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("tomcat")) as tomcat:
        yield tomcat
        assert tomcat.get("/north/tea?4") == (200, "11")


def test_the_list_of_vms(server, run_tool):
    line = f"Server {server.shop}"
    assert f"{server.pid} {line}" in run_tool("vmdiag").check().stdout.splitlines()
    assert {"pid": server.pid, "command": line} in parse(run_tool("vmdiag", "--json").stdout)


def test_dashboard(server):
    with server.busy("spin"):
        first, second = server.records("dashboard", "--count=2", "--interval=300")
        text = server.text("dashboard", "--once")
    assert second["threads"][0]["name"] == "spin" and second["threads"][0]["cpu_percent"] > 0
    assert second["uptime_nanos"] > first["uptime_nanos"]
    assert second["heap"]["used"] == pytest.approx(sum(s["used"] for s in second["spaces"]), 0.1)
    assert 3 << 20 <= second["direct"]["used"] < 4 << 20
    assert second["metaspace"]["used"] > 1 << 20 and second["classes"] > 1000
    server_name = "http-nio-127.0.0.1-auto-1-Acceptor"
    for expected in [server_name, "collections", "direct", *(s["name"] for s in first["spaces"])]:
        assert expected in text
    assert "\x1b" not in text
    command(server.vm, "GC.run")
    assert server.records("dashboard", "--once")[0]["collections"] > second["collections"]


def test_dashboard_redraws_a_terminal(server):
    master, slave = pty.openpty()
    with started("env", "TERM=xterm", tool("vmdiag"), server.pid, "dashboard", "-i", 10,
                 cwd=server.folder, stdout=slave):
        os.close(slave)
        seen = b""
        while seen.count(b"\x1b[H\x1b[JVM ") < 3:
            seen += os.read(master, 1 << 16)
    os.close(master)


def test_thread(server):
    threads = {thread["name"]: thread for thread in server.records("thread", "--locks")}
    left, right = threads["left"], threads["right"]
    assert (left["state"], right["state"]) == ("WAITING", "BLOCKED")
    assert (left["held_by"], right["held_by"]) == (right["id"], left["id"])
    assert right["synchronizers"] == [left["waits_for"]]
    assert [lock for frame in left["frames"] for lock in frame["locked"]] == [right["waits_for"]]
    assert {name for name in threads if threads[name]["deadlocked"]} == {"left", "right"}
    assert HOSTILE in threads
    assert "\x1b" not in server.text("thread", "odd*")
    assert "at Server.main(Server.java:" in server.text("thread", threads["main"]["id"])
    with server.busy("spin"):
        assert [thread["name"] for thread in server.records("thread", "-n", 1)] == ["spin"]


def test_deadlocks(server):
    result = server.run("thread", "--deadlocks")
    assert result.returncode == 1 and result.stdout.endswith("Deadlocked threads: 2\n")
    assert re.search(r'waits for java.lang.StringBuilder@0x\w+, held by "left"', result.stdout)
    dump = command(server.vm, "Thread.print -l")[1]
    assert re.search(r'"right":\n  waiting to lock monitor .*\n  which is held by "left"\n"left":\n'
                     r"  waiting for ownable synchronizer .*\n.*\n\nFound 1 deadlock.\n", dump)
    assert re.search(r"synchronizers:\n\t- <0x\w+> \(a \S+ReentrantLock\$NonfairSync\)", dump)
    assert '"odd?[31m;?"\U0001f600"' in dump


def test_classloader(server):
    loaders = {loader["id"]: loader for loader in server.records("classloader")}
    north = loaders[server.loader("north")]
    assert north["class"].endswith("WebappClassLoader")
    assert north["classes"] == len(server.records("sc", "*", "--loader", north["id"]))
    assert north["sources"] == [f"file:{server.folder}/north/WEB-INF/classes/"]
    app = loaders[north["parent"]]
    assert app["name"] == "app" and f"file:{TOMCAT[0].resolve()}" in app["search_path"]
    assert loaders[app["parent"]]["parent"] == "boot" and loaders["boot"]["parent"] is None
    assert re.search(rf"^boot: .*^        {app['id']} .*^            {north['id']} ",
                     server.text("classloader"), re.MULTILINE | re.DOTALL)


def test_sc(server):
    north, south = server.records("sc", "Shop", "--details")
    assert north["loader"] != south["loader"]
    assert north["super"] == "jakarta.servlet.http.HttpServlet"
    assert {"name": "GREETING", "type": "java.lang.String", "modifiers": ["static", "final"],
            "value": "welcome"} in north["fields"]
    assert 'java.lang.String GREETING = "welcome"' in server.text("sc", "-d", "Shop")
    assert server.text("sc", "java/util/HashMa?") == "boot     java.util.HashMap\n"
    assert "Shop" in {cls["class"] for cls in server.records("sc", "--subtypes", "*.Servlet")}


def test_sm(server):
    north = server.loader("north")
    (method,) = server.records("sm", "Shop", "pri*", "--loader", north)
    assert method["descriptor"] == "(Ljava/lang/String;JD)LShop$Order;"
    assert server.text("sm", "java.lang.Math", "abs(J)*").split(None, 1) == [
        "boot", "public static long java.lang.Math.abs(long)\n"]
    assert "doGet" in server.text("sm", "Shop")


def test_dump(server, tmp_path, run_tool):
    copies = server.records("dump", "Shop", cwd=tmp_path)
    assert len({copy["file"] for copy in copies}) == 2
    for copy in copies:
        assert (tmp_path / copy["file"]).read_bytes() == (server.shop / "Shop.class").read_bytes()
        assert (tmp_path / copy["file"]).stat().st_mode & 0o777 == 0o600
    generated = server.text("dump", "Shop$$Lambda*", "-o", tmp_path / "out").splitlines()
    assert len(generated) == 2
    assert "applyAsInt" in run(JAVA.with_name("javap"), generated[0]).check().stdout


def test_jad(server):
    server.get("/north/tea?1")
    (record,) = server.records("jad", "Shop", "--loader", server.loader("north"))
    assert 'throw new IllegalArgumentException("negative count");' in record["source"]
    assert "class Order" in record["source"]
    assert "procyon-decompiler" in server.run("jad", "Server", env={"PATH": "/none"}).stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_watch(tmp_path, engine):
    with serving(tmp_path, f"--engine={engine}") as server:
        assert server.get("/north/tea?4") == (200, "11")
        paths = ["/south/milk?1", "/north/tea?4", "/north/tea?-1"]
        words = ["Shop", "price", "-n", 2, "--loader", server.loader("north")]
        good, bad = parse(server.watch(*words, "--json", paths=paths))
        assert good["arguments"] == ["tea", 4, 2.5] and good["nanos"] > 0
        assert good["result"] == {"class": "Shop$Order", "fields": [
            {"name": "item", "value": "tea"}, {"name": "cents", "value": 11},
            {"name": "self", "value": {"class": "Shop$Order"}}]}
        assert bad["exception"] == {"class": "java.lang.IllegalArgumentException",
                                    "message": "negative count"}
        text = server.watch(*words, "--receiver", paths=paths)
        assert 'returned Shop$Order{item="tea", cents=11, self=Shop$Order}\n' in text
        assert 'threw    java.lang.IllegalArgumentException("negative count")\n' in text
        assert "this     Shop{" in text


def test_watch_filters(server):
    paths = ["/north/pause?0", "/north/tea?-5", "/north/pause?400"]
    (call,) = parse(server.watch("Shop", "price", "-e", "-n", 1, "--json", paths=paths[:2]))
    assert call["arguments"][1] == -5
    (call,) = parse(server.watch("Shop", "pause", "--slower-than=390", "-n", 1, "--json",
                                 paths=paths))
    assert call["arguments"] == [400] and "result" not in call
    assert server.text("watch", "Shop", "price", "--seconds=0.1") == ""


def test_watch_renders_each_kind_of_value(server):
    words = ["Shop", "show", "-n", 1, "-x", 2]
    (call,) = parse(server.watch(*words, "--json", paths=["/north/everything?1"]))
    assert call["arguments"][0]["elements"][:7] == [None, True, "x", 0.1, "NaN", -2**63, HOSTILE]
    text = server.watch(*words, paths=["/north/everything?1"])
    assert text.split("\n")[1] == (
        '    arg 0    java.lang.Object[]{null, true, "x", 0.1, NaN, -9223372036854775808, '
        f'"odd\\u001b[31m;\\n\\"\U0001f600", "{"y" * 1024}"... (5000 characters), '
        f'Shop$Size(LARGE), java.lang.Class(java.lang.String), int[]{{{"0, " * 32}68 more}}, '
        'java.util.ArrayList{1, 2}, java.util.LinkedHashMap{"z"=1, "a"=null}, '
        "java.util.HashMap{1=2}, java.util.concurrent.ConcurrentHashMap{3=4}}")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP, signal.SIGINT])
def test_a_watcher_that_dies_or_stalls_leaves_the_server_running(server, number):
    with server.watching("java.lang.String", "*") as watcher:
        server.get("/north/tea?4")
        watcher.send_signal(number)
        assert [server.get("/north/tea?4") for _ in range(20)] == [(200, "11")] * 20
        if number == signal.SIGINT:
            watcher.communicate(timeout=PATIENCE)
            assert watcher.returncode == 0
    wait_until(lambda: client_count(server.pid) == 0)


def test_calls_that_nobody_reads_are_dropped(server):
    with server.watching("Server", "tick", stdout=subprocess.DEVNULL) as watcher:
        watcher.send_signal(signal.SIGSTOP)
        server.order("burst")
        watcher.send_signal(signal.SIGCONT)
        assert "calls came too fast" in watcher.stderr.readline()


def test_heapdump(server, tmp_path):
    (record,) = server.records("heapdump", "a.hprof.gz", cwd=tmp_path)
    assert record["bytes"] == (tmp_path / "a.hprof.gz").stat().st_size
    dump = Dump(tmp_path / "a.hprof.gz")
    assert dump.counts()["Shop"] == 2 and dump.reached() == set(dump.edges)
    assert "File exists" in server.run("heapdump", "a.hprof.gz", cwd=tmp_path).stderr
    assert "a.hprof.gz: " in server.text("heapdump", "a.hprof.gz", "--overwrite", cwd=tmp_path)


def test_profile(server):
    with server.busy("spin"):
        folded = server.text("profile", "--seconds=1", "--interval=5")
    counts = {stack: int(count) for stack, count in re.findall(r"(.*) (\d+)\n", folded)}
    assert re.fullmatch(r"java.lang.Thread.run;.*;Server.spin;Server.crunch",
                        max(counts, key=counts.get))
    assert "Acceptor" not in folded
    stacks = [record["stack"] for record in server.records("profile", "-s", 0.1, "--wall",
                                                           "--threads")]
    assert any(re.match(r"\[http-.*Acceptor\];.*Acceptor.run;", stack) for stack in stacks)


def test_classes_may_be_unloaded_meanwhile(server, tmp_path):
    examine_while_unloading(server, tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("collector", [name for name in COLLECTORS if name != "epsilon"])
def test_each_collector_may_run_meanwhile(tmp_path, collector):
    with serving(tmp_path, f"--gc={collector}", "--gc-stress=20000") as server:
        examine_while_unloading(server, tmp_path)


def examine_while_unloading(server, tmp_path):
    before = server.records("dashboard", "--once")[0]["unloaded_classes"]
    with server.busy("churn"):
        while "Server$Guest" not in server.text("profile", "-s", 0.3, "-i", 1, "--wall"):
            pass
        for words in [["watch", "Server*", "run", "-s", 0.2], ["sc", "-d", "Server*"],
                      ["dump", "Server*"], ["classloader"], ["thread"], ["heapdump", "--all", "a"]]:
            server.text(*words, cwd=tmp_path)
    wait_until(lambda: client_count(server.pid) == 0)  # the watch has let go of its classes
    command(server.vm, "GC.run")
    assert server.records("dashboard", "--once")[0]["unloaded_classes"] > before
    assert "no loaded class" in server.run("sc", "Server$Guest/*").stderr
    assert Dump(tmp_path / "a").reached()


def test_mistakes_are_named(server):
    for line, cause in {
        "": "one of dashboard thread",
        "sc": "usage: vmdiag PID sc CLASS",
        "sc Nothing": "no loaded class matches Nothing",
        "sc Shop --loader=0": "in the loader 0",
        "sc Shop --once": "--once does not go with sc",
        "sm Shop nothing": "no method of Shop matches nothing",
        "thread nobody": "no thread has",
        "watch java.lang.Runnable run": "it is abstract",
        "watch * *": "the limit is 1000",
        "watch Shop price -x 9": "--depth takes 0 to 8",
        "jad *": "the limit is 16",
        "profile -s nan": "--seconds",
        "heapdump /none/a": "No such file or directory",
        "dump Shop -o /dev/null": "cannot create",
        f"sc {'x' * 2000}": "longer than the limit",
    }.items():
        result = server.run(*line.split())
        assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_a_process_that_is_no_jvm_gets_no_signal(run_tool, tmp_path):
    with started("cat", cwd=tmp_path) as cat:
        assert "is not a JVM" in run_tool("vmdiag", cat.pid, "thread").stderr
        assert cat.communicate("alive") == ("alive", None) and cat.returncode == 0
    assert "there is no process" in run_tool("vmdiag", 2**31 - 1, "thread").stderr
    assert "not a process id" in run_tool("vmdiag", "thread").stderr


def test_hotspot_is_recognised(run_tool, programs, tmp_path):
    with running("-cp", programs, "Hoard", "wait", cwd=tmp_path, program=JAVA) as vm:
        assert "is not modvm" in run_tool("vmdiag", vm.pid, "thread").stderr


def test_the_end_of_the_vm_is_reported(programs, tmp_path):
    with running("-cp", programs, "Hoard", "wait", cwd=tmp_path) as vm:
        with Server(vm, tmp_path, None).watching("Hoard", "fill") as watcher:
            vm.stdin.close()
            assert (vm.wait(PATIENCE), watcher.wait(PATIENCE)) == (0, 1)
            assert "has ended" in watcher.stderr.read()
    assert not socket_of(vm.pid).exists()
