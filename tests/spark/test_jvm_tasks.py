"""The examples that need a JVM, on a real Java, Hadoop and Spark."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from hpdl import action, application, configuration, shell
from word_count import copy_examples, expected_counts, merged_counts, spark_environment, write_sites

HADOOP = Path(__file__).with_name("hadoop")
SPARK_HOME = Path(os.environ["SPARK_HOME"])


@pytest.fixture
def examples(tmp_path):
    return copy_examples(tmp_path)


def build_jar(folder, name, main_class, *options):
    subprocess.run(["javac", *options, f"{main_class}.java"], cwd=folder, check=True)
    classes = [path.name for path in folder.glob(f"{main_class}*.class")]
    subprocess.run(["jar", "cf", name, *classes], cwd=folder, check=True)


def hadoop_sites(folder):
    return write_sites(folder, tools={"hadoop": str(HADOOP)}, environment={
        "SPARK_HOME": str(SPARK_HOME),
        "JAVA_TOOL_OPTIONS": f"-Duser.home={folder} -Djava.io.tmpdir={folder}"})


def run(flow, workflow, sites, *more):
    return json.loads(flow("run", workflow, "--sites", sites, "--json", *more, timeout=300).stdout)


def test_spark_counts_words(flow, tmp_path, examples):
    sites = write_sites(tmp_path, ["east"],
                        tools={"spark-submit": str(SPARK_HOME / "bin/spark-submit")},
                        environment={"SPARK_HOME": str(SPARK_HOME), **spark_environment(tmp_path)})
    job = run(flow, examples / "spark.json", sites)
    assert merged_counts(job) == expected_counts(["east"])
    assert "Running Spark version" in flow("logs", job["id"]).stdout


def test_mapreduce_counts_words_with_as_many_reducers_as_it_asks_for(flow, tmp_path, examples):
    classpath = subprocess.check_output([HADOOP, "classpath"], text=True).strip()
    build_jar(examples, "count-job.jar", "CountJob", "-cp", classpath)
    job = run(flow, examples / "mapreduce.json", hadoop_sites(tmp_path))
    assert merged_counts(job) == expected_counts()
    returned = {Path(crossing["path"]).name for crossing in job["crossed"]}
    parts = {name for name in returned if name.startswith("part")}
    assert parts == {"part-r-00000", "part-r-00001"}


def test_java_counts_words_as_long_as_a_property_says(flow, tmp_path, examples):
    build_jar(examples, "count-words.jar", "CountWords")
    job = run(flow, examples / "java.json", write_sites(tmp_path), "--set", "shortest=5")
    assert merged_counts(job) == expected_counts(shortest=5)


def test_an_oozie_map_reduce_action_runs_from_its_settings_alone(flow, tmp_path):
    (tmp_path / "words.txt").write_text("to be or not to be\n")
    settings = configuration({
        "mapred.mapper.class": "org.apache.hadoop.mapred.lib.TokenCountMapper",
        "mapred.reducer.class": "org.apache.hadoop.mapred.lib.LongSumReducer",
        "mapred.output.key.class": "org.apache.hadoop.io.Text",
        "mapred.output.value.class": "org.apache.hadoop.io.LongWritable",
        "mapred.input.dir": "${wf:appPath()}/words.txt", "mapred.output.dir": tmp_path / "counts"})
    (tmp_path / "workflow.xml").write_text(
        application("count", action("count", f"<map-reduce>{settings}</map-reduce>")))
    run(flow, "workflow.xml", hadoop_sites(tmp_path))
    assert (tmp_path / "counts/part-00000").read_text() == "be\t2\nnot\t1\nor\t1\nto\t2\n"


def test_an_oozie_java_action_returns_what_it_stores_as_properties(flow, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/Give.java").write_text("""
        public class Give { public static void main(String[] arguments) throws Exception {
            java.util.Properties values = new java.util.Properties();
            values.setProperty("place", "hdfs://caf\\u00e9 = 1");
            values.store(new java.io.FileOutputStream(
                System.getProperty("oozie.action.output.properties")), "a comment"); } }""")
    build_jar(tmp_path / "lib", "give.jar", "Give")
    (tmp_path / "workflow.xml").write_text(application(
        "give",
        action("give", "<java><main-class>Give</main-class><capture-output/></java>", "say"),
        action("say", shell("echo", "${wf:actionData('give')['place']}"))))
    job = run(flow, "workflow.xml", write_sites(tmp_path))
    assert flow("logs", job["id"], "say").stdout == "hdfs://café = 1\n"
