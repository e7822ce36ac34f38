package com.acme.work;

import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** A job on Quartz's scheduler. */
public final class QuartzWork implements Job {
  public static void main(String[] args) throws Exception {
    Scheduler scheduler = StdSchedulerFactory.getDefaultScheduler();
    var often =
        SimpleScheduleBuilder.simpleSchedule()
            .withIntervalInMilliseconds(1)
            .withRepeatCount(Work.CALLS - 1)
            .withMisfireHandlingInstructionIgnoreMisfires();
    scheduler.scheduleJob(
        JobBuilder.newJob(QuartzWork.class).build(),
        TriggerBuilder.newTrigger().withSchedule(often).build());
    scheduler.start();
    Work.exitWhenDone();
  }

  @Override
  public void execute(JobExecutionContext context) {
    Work.done();
  }
}
