#!/bin/sh
# Runs an ssh server from the current folder, until it is killed. Its client settings, in
# ./ssh_config, call it lab1 and lab2; nothing answers as dead.
# It expects network, mount and PID namespaces of its own, as tests/common/lab.rs gives it.
set -eu
ip link set lo up
mount -t tmpfs none /run
mkdir /run/sshd
ssh-keygen -q -t ed25519 -N '' -f server
ssh-keygen -q -t ed25519 -N '' -f client
echo "127.0.0.1 $(cat server.pub)" >known
cat >ssh_config <<END
Host dead
  Port 9
Host lab1 lab2 dead
  HostName 127.0.0.1
  BatchMode yes
  IdentityAgent none
  IdentitiesOnly yes
  IdentityFile $PWD/client
  UserKnownHostsFile $PWD/known
END
/usr/sbin/sshd -f /dev/null -h "$PWD/server" -o ListenAddress=127.0.0.1 -o PidFile=none -o StrictModes=no \
  -o MaxStartups=100 -o PasswordAuthentication=no -o AuthorizedKeysFile="$PWD/client.pub" -o SetEnv="HOME=$PWD"
until ssh -F ssh_config lab1 true; do sleep 0.2; done
echo ready
exec sleep infinity
