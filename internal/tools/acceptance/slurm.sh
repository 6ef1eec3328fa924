#!/bin/sh
# Starts or stops a one-node Slurm on loopback, with all its state in DIR.
# It needs Debian's slurm-wlm and munge, and root.
#
#   slurm.sh start DIR [CONTROLLER_PORT NODE_PORT]
#   export SLURM_CONF=DIR/slurm.conf
#   slurm.sh stop DIR
set -eu

fail() {
	echo "slurm.sh: $*" >&2
	exit 1
}

[ $# -ge 2 ] || fail "usage: slurm.sh start|stop DIR [CONTROLLER_PORT NODE_PORT]"
mkdir -p "$2"
dir=$(cd "$2" && pwd)
PATH=$PATH:/usr/sbin
export SLURM_CONF="$dir/slurm.conf"

# MaxArraySize is tiny, so that a small sweep meets it.
configure() {
	cat >"$SLURM_CONF" <<-END
		ClusterName=test
		SlurmctldHost=$host(127.0.0.1)
		SlurmctldPort=$1
		SlurmdPort=$2
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		SlurmUser=root
		AuthType=auth/munge
		AuthInfo=socket=$dir/munge.socket,cred_expire=5
		StateSaveLocation=$dir/state
		SlurmdSpoolDir=$dir/spool
		SlurmctldPidFile=$dir/slurmctld.pid
		SlurmdPidFile=$dir/slurmd.pid
		SlurmctldLogFile=$dir/slurmctld.log
		SlurmdLogFile=$dir/slurmd.log
		MailProg=/bin/true
		MpiDefault=none
		ProctrackType=proctrack/pgid
		TaskPlugin=task/none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=sched_interval=1,batch_sched_delay=0
		SlurmdParameters=config_overrides
		MaxArraySize=4
		NodeName=$host NodeAddr=127.0.0.1 CPUs=2
		PartitionName=test Nodes=ALL Default=YES State=UP
	END
}

start() {
	# The daemons listen on the address of the machine's own name.
	host=$(hostname -s)
	case $(getent ahostsv4 "$(hostname)") in
	127.0.0.1*) ;;
	*) fail "$(hostname) must resolve to 127.0.0.1, or Slurm would listen beyond loopback" ;;
	esac
	configure "$1" "$2"
	mkdir -p "$dir/state" "$dir/spool"
	trap stop EXIT
	(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
	munged --force --socket="$dir/munge.socket" --key-file="$dir/munge.key" \
		--pid-file="$dir/munged.pid" --log-file="$dir/munged.log" --seed-file="$dir/munged.seed"
	slurmctld -c
	slurmd -c
	for _ in $(seq 60); do
		if [ "$(sinfo --noheader --format=%t)" = idle ]; then
			trap - EXIT
			return
		fi
		sleep 1
	done
	fail "the node did not come up: $(tail -n 5 "$dir/slurmctld.log" "$dir/slurmd.log")"
}

stop() {
	[ ! -s "$dir/slurmctld.pid" ] || scancel --partition=test || true
	for daemon in slurmd slurmctld munged; do
		[ -s "$dir/$daemon.pid" ] || continue
		pid=$(cat "$dir/$daemon.pid")
		# A stale file may name a process that is no longer the daemon.
		for _ in $(seq 50); do
			grep -qs "^$pid ($daemon) [^Z]" "/proc/$pid/stat" || break
			kill "$pid" || true
			sleep 0.2
		done
		rm -f "$dir/$daemon.pid"
	done
}

case $1 in
start) start "${3:-16817}" "${4:-16818}" ;;
stop) stop ;;
*) fail "unknown action $1: give start or stop" ;;
esac
