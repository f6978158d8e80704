using System;
using static Trackspace.Native;

namespace Trackspace
{
    /// <summary>Bots that race vehicles. You may drive any of the cars yourself. A car's key is its row.</summary>
    public sealed unsafe class Simulation : Handle
    {
        RaceView race;

        internal Simulation(void* made) => Adopt(made);

        public Simulation(
            Course course, int cars, Rules rules = null, BotSettings bots = null, SimulationOptions? options = null,
            Engine engine = null)
        {
            using var courseLease = Read(course, nameof(course));
            using var pins = new Pins();
            SimulationOptions own = options ?? SimulationOptions.Default;
            own.Race = rules == null ? null : rules.Pin(pins);
            own.Bots = bots == null ? null : bots.Pin(pins);
            own.Engine = pins.Hold(engine);
            void* made;
            Check(Native.SimulationNew(courseLease, Size(cars), &own, &made));
            Adopt(made);
        }

        /// <summary>For its events, standings and tracker. It is part of the simulation, and is disposed with it.</summary>
        public RaceView Race
        {
            get
            {
                using var self = Read();
                if (race?.IsClosed != false) race = PartOf(new RaceView(), Native.SimulationRace(self));
                return race;
            }
        }

        protected override void Dispose(bool disposing)
        {
            race?.Dispose();
            base.Dispose(disposing);
        }

        public void Step()
        {
            using var self = Write();
            Check(Native.SimulationStep(self));
        }

        public SimulationInfo Info
        {
            get
            {
                using var self = Read();
                SimulationInfo result;
                Check(Native.SimulationInfo(self, &result));
                return result;
            }
        }

        /// <summary>Drives a car yourself, with this control until you set another. Null gives it back to its bot.</summary>
        public void SetControl(int row, Control? control)
        {
            using var self = Write();
            Control own = control.GetValueOrDefault();
            Check(Native.SimulationSetControl(self, Size(row), control == null ? null : &own));
        }

        public void SetWheelControl(int row, WheelControl control)
        {
            using var self = Write();
            Check(Native.SimulationSetWheelControl(self, Size(row), &control));
        }

        /// <summary>Replaces a bot's orders. Begin with Orders.Default, which leaves it free.</summary>
        public void SetOrders(
            int row, Orders orders, ReadOnlySpan<nuint> takeRoutes = default,
            ReadOnlySpan<nuint> avoidRoutes = default)
        {
            using var self = Write();
            fixed (nuint* take = takeRoutes, avoid = avoidRoutes)
            {
                orders.TakeRoutes = take;
                orders.AvoidRoutes = avoid;
                (orders.TakeCount, orders.AvoidCount) = (takeRoutes.Length, avoidRoutes.Length);
                Check(Native.SimulationSetOrders(self, Size(row), &orders));
            }
        }

        public void Respawn(int row)
        {
            using var self = Write();
            Check(Native.SimulationRespawn(self, Size(row)));
        }

        /// <summary>Starts a car's race afresh: at a progress, some metres to the right of the centreline, and at a speed.</summary>
        public void Restart(int row, double progress, double offset, double speed)
        {
            using var self = Write();
            Check(Native.SimulationRestart(self, Size(row), progress, offset, speed));
        }

        /// <summary>Adds a car, placed as by Restart, and gives its row.</summary>
        public int Join(uint group, double progress, double offset, double speed)
        {
            using var self = Write();
            nuint result;
            Check(Native.SimulationJoin(self, group, progress, offset, speed, &result));
            return checked((int)result);
        }

        public void Leave(int row)
        {
            using var self = Write();
            Check(Native.SimulationLeave(self, Size(row)));
        }

        public Body Body(int row)
        {
            using var self = Read();
            Body result;
            Check(Native.SimulationBody(self, Size(row), &result));
            return result;
        }

        public Intent Intent(int row)
        {
            using var self = Read();
            Intent result;
            Check(Native.SimulationIntent(self, Size(row), &result));
            return result;
        }

        /// <summary>Every row's vectors, in the spans that you give.</summary>
        public void Bodies(Span<Double3> positions, Span<Float3> velocities = default, Span<Float3> headings = default)
        {
            using var self = Read();
            nuint room = Room(stackalloc[] { positions.Length, velocities.Length, headings.Length });
            fixed (Double3* toPositions = positions)
            fixed (Float3* toVelocities = velocities, toHeadings = headings)
            {
                var columns = new BodyColumns { Positions = (double*)toPositions, Velocities = (float*)toVelocities, Headings = (float*)toHeadings };
                Check(Native.SimulationBodies(self, &columns, room));
            }
        }

        public void SetClass(int row, int number)
        {
            using var self = Write();
            Check(Native.SimulationSetClass(self, Size(row), Size(number)));
        }

        /// <summary>Gives its number.</summary>
        public int AddObstacle(Obstacle obstacle)
        {
            using var self = Write();
            nuint result;
            Check(Native.SimulationAddObstacle(self, &obstacle, &result));
            return checked((int)result);
        }

        public void MoveObstacle(int number, Obstacle to)
        {
            using var self = Write();
            Check(Native.SimulationMoveObstacle(self, Size(number), &to));
        }

        public void RemoveObstacle(int number)
        {
            using var self = Write();
            Check(Native.SimulationRemoveObstacle(self, Size(number)));
        }

        /// <summary>A copy that goes on by itself: the quick way to look ahead or to roll back.</summary>
        public Simulation Copy()
        {
            using var self = Read();
            void* made;
            Check(Native.SimulationCopy(self, &made));
            return new Simulation(made);
        }

        /// <summary>The whole state, which any process, language and later release can restore.</summary>
        public byte[] ToBytes() => NewList<byte>(0, (self, _, items, room, count) => Native.SimulationToBytes(self, items, room, count));

        public void Restore(ReadOnlySpan<byte> bytes)
        {
            using var self = Write();
            fixed (byte* first = bytes)
            {
                Check(Native.SimulationRestoreBytes(self, first, Size(bytes.Length)));
            }
        }

        public ulong Digest()
        {
            using var self = Read();
            ulong result;
            Check(Native.SimulationDigest(self, &result));
            return result;
        }

        private protected override void Free(void* native) => Native.SimulationFree(native);
    }
}
