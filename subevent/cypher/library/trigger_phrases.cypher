// Every phrase that has a trigger.
// Empty if no phrase has that trigger. A trigger is one word in its base form: kill, not killed.
WITH "kill" AS trigger
MATCH (event:Event {trigger: toLower(trigger)})
RETURN event.phrase AS event, event.mentions AS mentions, COUNT { (event)-[:HAS_SUBEVENT]->() } AS subevents,
       COUNT { (event)<-[:HAS_SUBEVENT]-() } AS parents
ORDER BY mentions DESC, event
