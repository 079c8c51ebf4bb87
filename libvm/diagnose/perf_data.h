/* /tmp/hsperfdata_USER/PID, by which jps and jcmd list VMs. It holds constants only. */
#pragma once

#define VM_ATTACH_SOCKET "/tmp/.java_pid%d"

/* Also removes what VMs that were killed have left. Without a safe place for the file, the VM
 * goes unlisted. */
void vm_perf_data_publish(void);

/* Safe in a signal handler. */
void vm_perf_data_withdraw(void);
