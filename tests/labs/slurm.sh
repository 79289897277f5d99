#!/bin/sh
# Runs a Slurm of three two-core nodes from the current folder, until it is killed.
# SHARING, LARGEST_ARRAY, NODE and PARTITION change its settings.
# It expects network, mount and PID namespaces of its own, as tests/common/lab.rs gives it.
set -eu
ip link set lo up
# The resolver ignores IPv4 on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
# Slurm is to leave the machine's cgroups alone, so it is shown none.
mount -t tmpfs -o ro none /sys/fs/cgroup
chmod 755 .
mkdir state spool empty

cat >cgroup.conf <<END
CgroupPlugin=cgroup/v1
CgroupAutomount=no
CgroupMountpoint=$PWD/empty
END
cat >slurm.conf <<END
ClusterName=lab
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$PWD/munge.socket,cred_expire=10
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool/%n
SlurmctldPidFile=$PWD/controller.pid
SlurmdPidFile=$PWD/%n.pid
MailProg=/bin/true

ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=${SHARING:-CR_CPU}
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
KillWait=3
MaxArraySize=${LARGEST_ARRAY:-8}

SlurmdParameters=config_overrides
NodeName=node[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[7001-7003] ${NODE:-CPUs=2}
PartitionName=class Nodes=ALL Default=YES State=UP ${PARTITION:-}
END

mungekey --create --keyfile=munge.key
munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
  --seed-file="$PWD/munge.seed" --log-file="$PWD/munge.log"
export SLURM_CONF="$PWD/slurm.conf"
slurmctld -D &
for node in node1 node2 node3; do
  slurmd -D -N "$node" &
done
until [ "$(sinfo --all --noheader --states=idle --format=%D)" = 3 ]; do sleep 0.2; done
echo ready
wait
