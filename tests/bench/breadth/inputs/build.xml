<project default="all">
  <target name="all">
    <mkdir dir="${user.dir}/classes"/>
    <javac srcdir="${basedir}/../../kernels/src:${basedir}/../.." includes="*.java"
           destdir="${user.dir}/classes" includeantruntime="false"/>
    <checksum algorithm="SHA-256"><fileset dir="${user.dir}/classes"/></checksum>
  </target>
</project>
