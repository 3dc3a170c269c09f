#!/bin/sh
# Usage: sh -c THIS HADOOP [GENERIC OPTION...]
# Runs the MapReduce job that the options describe. Hadoop has no command that does, and waits.
set -eu

for tool in "$0" javac jar; do
    command -v "$tool" >/dev/null || {
        echo "$tool is not at this site, and a MapReduce task with no program needs it" >&2
        exit 127
    }
done

mkdir .driver
cat >.driver/ConfiguredJob.java <<'END'
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.GenericOptionsParser;

public class ConfiguredJob {
    public static void main(String[] arguments) throws Exception {
        JobConf job = new JobConf();
        new GenericOptionsParser(job, arguments);
        JobClient.runJob(job);
    }
}
END
javac -nowarn -proc:none -cp "$("$0" classpath)" .driver/ConfiguredJob.java
jar cf .driver/job.jar -C .driver ConfiguredJob.class
exec "$0" jar .driver/job.jar ConfiguredJob "$@"
