// Several learners share one browser. Prints each one's count of completed tasks.
import "./fake_storage.ts";
import { Progress } from "../../../templates/js/practice/store.ts";

const progress = new Progress("course", "course");
const learners = ["", "7", '7"]:'], tasks = ["a", "b"];
const countDone = () => learners.map((id) => (progress.setLearner(id), progress.countDone(tasks)));
learners.forEach((id, count) => {
  progress.setLearner(id);
  for (const task of tasks.slice(0, count)) progress.save(task, { done: true });
});
const countsBeforeReset = countDone();
progress.setLearner("7");
progress.reset();
console.log(JSON.stringify([countsBeforeReset, countDone()]));
